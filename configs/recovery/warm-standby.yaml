# Each fault sends the whole job back to its last checkpoint, but its processes live on, and a standby
# that is already set up takes the place of the failed host.
description: the whole job restarts, in 30 s on a warm standby
keys:
  detect: 10s                 # Assumed, within ByteRobust's 2 to 60 s.
  restart: 30s                # TrainMover. That it holds at every size is assumed.
  overhead: 0%                # Assumed.
  replica: null
  degrade: null
uncertain:
  detect: {low: 2s, high: 60s}   # ByteRobust, by cause.
  restart: {low: 20s, high: 2min}   # From a planned move in TrainMover to HyperPod without checkpoints.
