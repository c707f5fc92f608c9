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
