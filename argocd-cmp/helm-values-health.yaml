# Values for the argo-cd Helm chart that make a denied child hold back later sync waves. See docs/argocd.md.
configs:
  cm:
    resource.customizations.health.argoproj.io_Application: |
      local status = obj.status or {}
      -- An Application that fails to render has no resources, and so calls itself Healthy.
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "ComparisonError" or condition.type == "InvalidSpecError" then
          return {status = "Degraded", message = condition.message}
        end
      end
      -- It is Synced before its PostSync hooks have run.
      local operation = status.operationState or {}
      if obj.operation ~= nil or operation.phase == "Running" or operation.phase == "Terminating" then
        return {status = "Progressing", message = operation.message or "Waiting for the sync to start"}
      end
      if operation.phase == "Failed" or operation.phase == "Error" then
        return {status = "Degraded", message = operation.message}
      end
      if status.sync == nil or status.sync.status ~= "Synced" or status.health == nil then
        return {status = "Progressing", message = "Waiting for the Application to be Synced"}
      end
      return {status = status.health.status or "Progressing", message = status.health.message}
