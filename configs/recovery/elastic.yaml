# The job drops whatever replicas a fault reaches, however many, and trains on after a short stop.
description: small replicas leave and return, with a stop of 30 s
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
  degrade: null
