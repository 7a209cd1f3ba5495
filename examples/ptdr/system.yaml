# Travel times along a route, which route.py asks for. `olympus ip ptdr` has the details.
name: ptdr
kernels:
  - name: drive
    ip: ptdr
    parameters: {segments: 160, samples: 1000}
