# Meta reported "over 54,000" after fixes to HBM and LPDDR settings and to NVLink. We assume that
# the whole gain falls on those causes: the others keep about the rates of muse-wonder.
description: 54,000 GPU-hours, after firmware and other fleet fixes
extends: muse-wonder
faults:
  mtbi: 54000 gpu-h
  classes:
    gpu: {share: 28.7%}
    hbm: {share: 11.7%}
    lpddr: {share: 2.7%}
    nvlink_link: {share: 7.5%}
    nvlink_switch: {share: 2.3%}
    nic: {share: 9.2%}
    host: {share: 11.5%}
    software: {share: 17.2%}
    thermal: {share: 3.45%}
    storage: {share: 3.45%}
    rack: {share: 1.95%}
    pod: {share: 0.35%}
uncertain:
  faults.mtbi: {low: 0.53x, high: 1.9x}   # As wide as the range of muse-wonder.
