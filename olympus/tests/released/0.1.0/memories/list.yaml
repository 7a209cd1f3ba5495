accelerator:
  - {name: k0, acc_config: pair.yaml, cgraph: pair-graph.yaml, acc_interface: pair-interface.yaml}
  - {name: k1, acc_config: pair.yaml}
