arrays:
  - {name: x, height: 512, width: 32, interfaces: [w, r]}
  - {name: y, height: 512, width: 32, interfaces: [w, r]}
