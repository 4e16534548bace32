from nymgate.cli import main

main(prog_name="nymgate")
