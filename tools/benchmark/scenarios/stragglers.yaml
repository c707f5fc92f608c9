# Thousands of stragglers are hidden at once. The large case sets job.gpus=1048576.
extends: prometheus-32k
name: stragglers
description: Stragglers that take five days to find
duration: 10d
replications: 1
faults:
  classes:
    slow: {component: gpu, mtbf: 50000h, repair: 1d, straggler: {slowdown: 10%, found: 5d}}
job: {gpus: 131072}
