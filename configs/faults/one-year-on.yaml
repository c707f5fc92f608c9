# 99% fewer interruptions than at the bring-up peak. The mix is assumed to be that of muse-wonder.
description: 19,200 GPU-hours, a year after bring-up
extends: muse-wonder
faults:
  mtbi: 19200 gpu-h
uncertain:
  faults.mtbi: {low: 0.53x, high: 1.9x}   # As wide as the range of muse-wonder.
