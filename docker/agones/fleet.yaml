# Push the image to your registry and name it below. The secret comes first:
#   kubectl create secret generic gavel --from-literal=token-secret="$(openssl rand -hex 32)" \
#     --from-literal=webhook-url=URL --from-literal=webhook-secret="$(openssl rand -hex 32)"
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: gavel
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7777
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      lists:
        players:
          # At least the largest gavel/max-players that an allocation asks for.
          capacity: 64
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7781"
        spec:
          terminationGracePeriodSeconds: 620
          securityContext:
            fsGroup: 65532
          containers:
            - name: gavel
              image: registry.example/gavel:0.1.0
              args: [serve, --agones, --log-format, json, --threads, "1", --drain-timeout, "600"]
              env:
                - name: GAVEL_TOKEN_SECRET
                  valueFrom:
                    secretKeyRef: { name: gavel, key: token-secret }
                # A token then opens this one server: the matchmaker makes its name the aud.
                - name: GAVEL_TOKEN_AUDIENCE
                  valueFrom:
                    fieldRef: { fieldPath: metadata.name }
                # A pod's files go with it, so without these two its result is lost.
                - name: GAVEL_WEBHOOK_URL
                  valueFrom:
                    secretKeyRef: { name: gavel, key: webhook-url, optional: true }
                - name: GAVEL_WEBHOOK_SECRET
                  valueFrom:
                    secretKeyRef: { name: gavel, key: webhook-secret, optional: true }
                # For Prometheus. The pod's address is the cluster's own.
                - name: GAVEL_ADMIN_HTTP
                  value: 0.0.0.0:7781
                - name: GAVEL_JOURNAL_LIMIT
                  value: "128"
              resources:
                requests: { cpu: 170m, memory: 64Mi }
                # A limit on CPU would stall ticks.
                limits: { memory: 256Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - name: data
              emptyDir: { sizeLimit: 512Mi }
