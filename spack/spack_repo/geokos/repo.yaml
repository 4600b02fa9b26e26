repo:
  namespace: geokos
  api: v2.0
