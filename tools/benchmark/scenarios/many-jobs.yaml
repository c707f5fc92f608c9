# The uploads of all jobs share one store, and meet the exchanges of the jobs that cross buildings.
# The small case keeps eight jobs, by setting each of jobs.j8 to jobs.j31 to null.
name: many-jobs
description: 32 jobs that upload to one store
duration: 30d
replications: 1
faults: {preset: muse-wonder}
x-job: &job
  gpus: 8192
  model: {parameters: 1T, tokens_per_step: 16M}
  recovery: {replica: {gpus: 512}}
jobs: {j0: *job, j1: *job, j2: *job, j3: *job, j4: *job, j5: *job, j6: *job, j7: *job,
  j8: *job, j9: *job, j10: *job, j11: *job, j12: *job, j13: *job, j14: *job, j15: *job,
  j16: *job, j17: *job, j18: *job, j19: *job, j20: *job, j21: *job, j22: *job, j23: *job,
  j24: *job, j25: *job, j26: *job, j27: *job, j28: *job, j29: *job, j30: *job, j31: *job}
