from fowlplay_client.cli import main

main()
