# The 678 interruptions of a production job of 32K GPUs, in FT-HSDP (arXiv 2602.00277). The counts and
# the rate are reported. Reach, repair and detection are assumed, on the lines of llama3.
description: 83,478 GPU-hours, with the causes of FT-HSDP's production job
x-repairs:
  - &gpu {distribution: lognormal, mean: 3d, sigma: 1}
  - &tray {distribution: lognormal, mean: 24h, sigma: 1}
  - &quick {distribution: lognormal, mean: 4h, sigma: 1}
faults:
  mtbi: 83478 gpu-h       # Calibrated: 2.3 a day for 1,000 servers, which we take to have 8 GPUs.
  classes:
    hbm: {component: gpu, share: 155/678, repair: *gpu, detect_factor: 0.5}
    pcie: {component: host, share: 122/678, repair: *tray, detect_factor: 0.5}
    nccl_timeout: {component: host, share: 61/678, repair: 0s, detect_factor: 10, idle_factor: 0}
    gpu: {component: gpu, share: 50/678, repair: *gpu, detect_factor: 0.5}
    software: {component: host, share: 48/678, repair: 0s, detect_factor: 3, idle_factor: 0}
    host_maintenance: {component: host, share: 42/678, repair: *tray, detect_factor: 0.5}
    kernel: {component: host, share: 39/678, repair: *quick, detect_factor: 1}
    reboot: {component: host, share: 38/678, repair: *quick, detect_factor: 1}
    silent_corruption: {component: gpu, share: 37/678, repair: *gpu, detect_factor: 10}
    network: {component: host, share: 36/678, repair: *quick, detect_factor: 1}
    ssd: {component: host, share: 30/678, repair: *tray, detect_factor: 1}
    other: {component: host, share: 20/678, repair: *tray, detect_factor: 1}
uncertain:
  faults.mtbi: {low: 0.94x, high: 1.07x}   # The chance in a count of 678. Another fleet can differ far more.
  faults.classes.gpu.repair.mean: {low: 1d, high: 5.5d, group: gpu repair}   # From Sparing Strategies to InfiniteHBD.
  faults.classes.hbm.repair.mean: {low: 1d, high: 5.5d, group: gpu repair}   # As for a GPU.
