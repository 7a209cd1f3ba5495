scenarios: []
