# kubectl create -f docker/agones/allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: gavel
  metadata:
    annotations:
      gavel/game: arena
      gavel/max-players: "16"
      gavel/fill: "8"
      # gavel/map: /maps/depot.gltf
      # gavel/table: easy
