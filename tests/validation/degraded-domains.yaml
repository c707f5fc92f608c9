# Nonuniform Tensor Parallelism (arXiv 2504.06095): domains of 32 GPUs, eight to a replica, at Llama
# 3's fault rate. Recovery takes no time, so all that is lost is hardware that is down.
version: 1
duration: 60d
replications: 10
platforms:
  nvl32: {gpus_per_host: 4, hosts_per_domain: 8}
cluster:
  platform: nvl32
  spares: {gpus_per_domain: 0, domains: 0, unit: gpu, pool: cluster}
faults:
  mtbi: 50677 gpu-h
  classes:
    hardware: {component: gpu, share: 78%, repair: {distribution: uniform, min: 3d, max: 5d}}
    software: {component: gpu, share: 22%, repair: 3h}
job:
  gpus: 32768
  step: 1ms
  checkpoint: {interval: 1h, stall: 0s, persist: 0s}
  recovery:
    detect: 0s
    replica: {gpus: 256, stall: 0s, rejoin: 0s, min: 1}
