from fowlplay_client.session.own_games import OwnGames


async def unfinished(launcher):
    """Returns the codes of the games that a menu would list."""
    own = OwnGames(launcher)
    await own.refresh()
    await own.close()
    return [line.game.room for line in own.listed]
