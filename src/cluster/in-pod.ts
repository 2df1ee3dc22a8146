import { existsSync } from 'node:fs';

/** Apart from the rest, so that it can be asked without loading the Kubernetes client. */
export function isInPod(): boolean {
  return (
    Boolean(process.env.KUBERNETES_SERVICE_HOST) && existsSync('/var/run/secrets/kubernetes.io/serviceaccount/token')
  );
}
