apiVersion: apps/v1
kind: Deployment
metadata:
  name: unrest
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35 # For the bots to clean up. What they leave, the next start deletes.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: unrest}
      containers:
        - name: unrest
          image: unrest
          args: [monitor, /etc/unrest/unrest.yaml]
          envFrom:
            - secretRef: {name: unrest}
          ports:
            - {name: dashboard, containerPort: 8377}
          # /healthz fails while the database is away, which no restart would mend. So liveness is only the port.
          startupProbe:
            tcpSocket: {port: dashboard}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            tcpSocket: {port: dashboard}
            periodSeconds: 20
          readinessProbe:
            httpGet: {path: /healthz, port: dashboard}
            periodSeconds: 10
            timeoutSeconds: 8
          # Room for the bots of a worker that has failed too; see docs/operations.md.
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/unrest, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: unrest}}
        - {name: scratch, emptyDir: {sizeLimit: 256Mi}}
