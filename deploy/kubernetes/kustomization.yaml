# Push the image of deploy/docker/Dockerfile to your registry and name it under `images`. Put your APIs into
# unrest.yaml, copy secrets.example.env to secrets.env and fill it in. Then: kubectl apply --kustomize .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: unrest
resources: [namespace.yaml, deployment.yaml, service.yaml, disruption-budget.yaml]
labels:
  - pairs: {app.kubernetes.io/name: unrest}
    includeSelectors: true
images:
  - {name: unrest, newName: registry.invalid/unrest, newTag: 0.1.0}
# Their names hold a hash of their content, so a change rolls the workers.
configMapGenerator:
  - {name: unrest, files: [unrest.yaml]}
secretGenerator:
  - {name: unrest, envs: [secrets.env]}
