apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: unrest
spec:
  maxUnavailable: 1
  # A worker is unready while the database is away, which must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: unrest}
