# Meta's ad retrieval as it ran in 2024: a dense model, separate kernels, and index matching and
# top-K on other hosts. Meta reported the rates, and no FLOPs or bytes. Those marked "calibrated"
# were chosen to give the reported rates, so the match shows only that such inputs exist.
# To find the boxes needed:
#   racksim optimize andromeda-2024 --vary job.serving.boxes=820:840:1 \
#     --minimize job.serving.boxes --require 'serving.within_latency>=99.9%'
version: 1
name: andromeda-2024
description: Ad retrieval on GH200 with a dense model
duration: 90d
replications: 20

cluster:
  platform: gh200
  spares: {domains: 0}        # All boxes serve, and the room for faults is in their number.

faults:
  classes:                    # Assumed: about one fault in 47,000 GPU-hours, as in training.
    box: {component: host, mtbf: 56000h, repair: {distribution: lognormal, mean: 2d, sigma: 1}}
    software: {component: host, mtbf: 300000h, repair: 0s}

job:
  serving:
    boxes: 840                # Assumed, as are the demand and the latency.
    scoring:
      flops: 14M              # Calibrated: tens of millions of ads a second.
      input: 256B             # Assumed: an embedding of 128 values at 16 bits.
      intermediate: 1kB       # Calibrated: TB/s at billions of ads a second.
      fused: false
    matching:
      place: remote
      link: 24B               # Calibrated: the link saturates at billions of ads a second.
    demand:
      peak: 20B               # Assumed, in ads a second.
      daily: [70%, 55%, 50%, 65%, 85%, 90%, 95%, 100%]   # Every three hours from midnight.
    latency: {target: 10ms, fixed: 1ms, request: 100k}
  recovery:
    detect: 10s               # Assumed: a health check.
    restart: 5min             # Assumed: loading the model and the index.

uncertain:                    # Nothing is published on the demand, which matters most.
  faults.classes.box.mtbf: {low: 0.53x, high: 1.9x}   # As wide as the range of muse-wonder.
  faults.classes.box.repair.mean: {low: 1d, high: 5.5d}   # From Sparing Strategies to InfiniteHBD.

expect:
  serving.box_rate: {min: 1e7, max: 1e8}    # Calibrated.
  serving.compute_used: 100%
  serving.served: {min: 99.99%}
  serving.within_latency: {min: 99.9%}
