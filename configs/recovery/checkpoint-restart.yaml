# Each fault sends the whole job back to its last checkpoint, and all of its processes start again.
description: the whole job restarts, which takes longer the larger it is
keys:
  detect: 1min                # Assumed, as in Sparing Strategies.
  restart:                    # FT-HSDP's cold restarts. Beyond 98,304 GPUs this is extrapolated.
    1024: 2min                # Assumed: most of a small job's start does not depend on its size.
    16384: 200s
    98304: 900s
  overhead: 0%                # Assumed.
  replica: null
  degrade: null
uncertain:
  detect: {low: 5s, high: 10min}   # From the timeout of torchft to the one that ByteRobust replaced.
  restart: {low: 0.6x, high: 4x}   # At 16,384 GPUs, from the 2 min of HyperPod to the 768 s of ByteRobust.
