# Meta's rule: a fault within one replica drops only that replica, and any other restarts the job.
description: Meta's replica recovery, with a stop of 3 min
keys:
  detect: 1min                # Assumed, as in Sparing Strategies.
  restart: 6min               # Assumed, as in Sparing Strategies, at every size.
  overhead: 0%                # Assumed.
  replica:
    gpus: 2048                # Assumed.
    stall: 2min               # Assumed: with detection, the 3 min of FT-HSDP.
    rejoin: 7min              # Assumed, as in FT-HSDP.
    min: 50%                  # Assumed.
    reach: 1                  # Reported by Meta.
    grow: 0s                  # Assumed, as in FT-HSDP.
    fails: 0%                 # Assumed.
    stall_again: true         # Assumed.
  degrade: null
