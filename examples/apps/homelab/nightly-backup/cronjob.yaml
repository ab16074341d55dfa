# Runs as root with no limits and no label. Of the five policies, only the one on tags covers this namespace.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly-backup
  namespace: backups
spec:
  schedule: "30 2 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: backup
              image: registry.example.com/backup:0.17.3
