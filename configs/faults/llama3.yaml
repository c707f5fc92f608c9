# The 419 unexpected interruptions of Llama 3's 54 days on 16,384 H100 (arXiv 2407.21783). The
# counts are reported. Reach, repair and detection are assumed, on the lines of muse-wonder.
description: 50,677 GPU-hours, with the causes that Llama 3 reported
x-repairs:
  - &gpu {distribution: lognormal, mean: 3d, sigma: 1}
  - &tray {distribution: lognormal, mean: 24h, sigma: 1}
  - &quick {distribution: lognormal, mean: 4h, sigma: 1}
faults:
  mtbi: 50677 gpu-h       # Calibrated: 16,384 x 54 x 24 / 419
  classes:
    gpu: {component: gpu, share: 148/419, repair: *gpu, detect_factor: 0.5}
    hbm: {component: gpu, share: 72/419, repair: *gpu, detect_factor: 0.5}
    software: {component: host, share: 54/419, repair: 0s, detect_factor: 3, idle_factor: 0}
    switch_or_cable: {component: host, share: 35/419, repair: *quick, detect_factor: 1}
    host_maintenance: {component: host, share: 32/419, repair: *tray, detect_factor: 0.5}
    sram: {component: gpu, share: 19/419, repair: *gpu, detect_factor: 0.5}
    gpu_system_processor: {component: gpu, share: 17/419, repair: *quick, detect_factor: 0.5}
    nic: {component: host, share: 7/419, repair: *tray, detect_factor: 1}
    nccl_timeout: {component: host, share: 7/419, repair: 0s, detect_factor: 10, idle_factor: 0}
    silent_corruption: {component: gpu, share: 6/419, repair: *gpu, detect_factor: 10}
    thermal: {component: gpu, share: 6/419, repair: *tray, detect_factor: 1}
    ssd: {component: host, share: 3/419, repair: *tray, detect_factor: 1}
    power_supply: {component: host, share: 3/419, repair: *tray, detect_factor: 0.5}
    chassis: {component: host, share: 2/419, repair: *tray, detect_factor: 0.5}
    io_board: {component: host, share: 2/419, repair: *tray, detect_factor: 0.5}
    dependency: {component: host, share: 2/419, repair: 0s, detect_factor: 3, idle_factor: 0}
    cpu: {component: host, share: 2/419, repair: *tray, detect_factor: 0.5}
    system_memory: {component: host, share: 2/419, repair: *tray, detect_factor: 0.5}
uncertain:
  faults.mtbi: {low: 0.92x, high: 1.08x}   # The chance in a count of 419. Another fleet can differ far more.
  faults.classes.gpu.repair.mean: {low: 1d, high: 5.5d, group: gpu repair}   # From Sparing Strategies to InfiniteHBD.
  faults.classes.hbm.repair.mean: {low: 1d, high: 5.5d, group: gpu repair}   # As for a GPU.
