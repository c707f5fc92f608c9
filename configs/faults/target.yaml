# Meta's target of 2 interruptions a day per 8,000 GPUs. The mix is assumed to stay as it is.
description: 96,000 GPU-hours, Meta's target
extends: firmware-fixes
faults:
  mtbi: 96000 gpu-h
uncertain:
  faults.mtbi: {low: 0.53x, high: 1.9x}   # As wide as the range of muse-wonder.
