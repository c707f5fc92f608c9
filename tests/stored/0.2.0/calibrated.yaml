# It was calibrated on a run with this goodput.
extends: calibrated-model.yaml
expect: {interruptions: null, goodput: {value: 90%, abs: 0.02}, outlook.goodput: {value: 90%, abs: 0.02}}
