apiVersion: v1
kind: Service
metadata:
  name: unrest
spec:
  ports:
    - {name: dashboard, port: 8377, targetPort: dashboard}
