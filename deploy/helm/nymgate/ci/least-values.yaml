image: {repository: registry.example/nymgate}
config: {upstream: "https://api.openai.com/v1"}
