# /etc/nymgate/config.yaml, for nymgate.service. config.example.yaml lists the other settings.
upstream: http://127.0.0.1:11434/v1
# The service can write to these two folders and no other.
data_dir: /var/lib/nymgate
vault_key_file: /var/lib/nymgate-key/vault.key
