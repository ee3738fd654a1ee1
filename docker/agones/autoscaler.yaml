apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: gavel
spec:
  fleetName: gavel
  policy:
    type: Buffer
    buffer:
      # A tenth of the fleet is kept ready.
      bufferSize: 10%
      minReplicas: 2
      maxReplicas: 100
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
