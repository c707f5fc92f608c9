# An elastic job in which a domain that has run out of spares stays, with fewer GPUs, as in
# Nonuniform Tensor Parallelism.
description: elastic, and domains without spares run on with fewer GPUs
keys:
  detect: 10s                 # Assumed, within ByteRobust's 2 to 60 s.
  restart: 6min               # Assumed, as in Sparing Strategies, at every size.
  overhead: 0%                # Assumed.
  replica:
    gpus: 64                  # Assumed: one slice.
    stall: 20s                # Assumed: with detection, the "tens of seconds" of Gemini 2.5.
    rejoin: 7min              # Assumed, as in FT-HSDP.
    min: 50%                  # Assumed.
    reach: all                # As in Gemini 2.5.
    grow: 0s                  # Assumed.
    fails: 1%                 # Assumed: Gemini 2.5 says that such cases were rare.
    stall_again: false        # Assumed. It is nearer to Decoupled DiLoCo's table.
  degrade:
    min: 87.5%                # Nonuniform Tensor Parallelism: 28 GPUs of 32.
    boost: 0%                 # Assumed. It takes racks that can give 30% more power.
uncertain:
  detect: {low: 2s, high: 60s}   # ByteRobust, by cause.
  restart: {low: 2min, high: 30min, group: start-up}   # HyperPod, without and with checkpoints.
  replica.stall: {low: 10s, high: 2min}   # From the least that Gemini 2.5 allows to FT-HSDP.
  replica.rejoin: {low: 2min, high: 30min, group: start-up}   # A replica starts as a job does.
  replica.fails: {low: 0%, high: 8%, distribution: uniform}   # FT-HSDP names none. At up to 8%, they make half of the loss, as in Gemini 2.5.
