if __name__ == "__main__":  # the computer's worker processes import this module too
    from fowlplay_server.commands.cli import main

    main()
