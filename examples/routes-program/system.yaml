# Travel times for a stream of routes. `olympus ip ptdr` describes the kernel.
name: routes
kernels:
  - name: plan
    program: plan.rs

  - name: drive
    ip: ptdr
    parameters: {segments: 4, samples: 128}
    replicas: 1
