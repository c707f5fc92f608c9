# Meta reported nearly 1,000 interruptions a day per 8,000 GPUs. The mix is assumed: most of them
# are link flaps and firmware or software errors that a reset clears, and hardware that needs
# replacing fails a few times as often as it does later.
description: 192 GPU-hours, the bring-up peak of mid-2025
extends: muse-wonder
faults:
  mtbi: 192 gpu-h
  classes:
    gpu: {share: 0.4%}
    hbm: {share: 12%, repair: {distribution: exponential, mean: 10min}}
    lpddr: {share: 6%, repair: {distribution: exponential, mean: 10min}}
    nvlink_link: {share: 45%, repair: 0s}
    nvlink_switch: {share: 2%, repair: {distribution: exponential, mean: 10min}}
    nic: {share: 8%, repair: 0s}
    host: {share: 0.2%}
    software: {share: 22.37%}
    thermal: {share: 2%, repair: {distribution: exponential, mean: 30min}}
    storage: {share: 2%}
    rack: {share: 0.025%}
    pod: {share: 0.005%}
uncertain:
  faults.mtbi: {low: 0.53x, high: 1.9x}   # As wide as the range of muse-wonder.
