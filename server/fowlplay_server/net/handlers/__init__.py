"""The handlers of the requests that all games have. A game's plugin can add its own."""

from fowlplay_protocol import requests
from fowlplay_server.net.handlers import devices, exports, games, greeting, invites, rooms, social
from fowlplay_server.net.plugin import Handler

HANDLERS = [
    Handler(requests.Hello, greeting.hello, before_hello=True),
    Handler(requests.Challenge, greeting.challenge, before_hello=True),
    Handler(requests.Ping, greeting.ping, read_only=True, price=0, before_hello=True),
    Handler(requests.Preview, rooms.preview, read_only=True, price=500, before_hello=True),
    Handler(requests.AskDeviceCode, devices.device_code, price=5000),
    Handler(requests.Info, greeting.info, price=500),
    Handler(requests.Share, greeting.share),
    Handler(requests.AskPageKey, invites.page_key),
    Handler(requests.AskInvite, invites.invite, read_only=True, bulk=True),
    Handler(requests.Create, rooms.create),
    Handler(requests.Join, rooms.join),
    Handler(requests.Watch, rooms.watch, read_only=True),
    Handler(requests.Unwatch, rooms.unwatch, read_only=True),
    Handler(requests.Games, games.games, read_only=True),
    Handler(requests.Peek, rooms.peek, read_only=True),
    Handler(requests.Act, rooms.act, price=0),
    Handler(requests.Check, rooms.check, read_only=True),
    Handler(requests.Leave, rooms.leave),
    Handler(requests.History, rooms.history, read_only=True, bulk=True),
    Handler(requests.Export, exports.export, read_only=True, slow=True, bulk=True),
    Handler(requests.ListRooms, social.list_rooms, read_only=True, bulk=True),
    Handler(requests.FollowLobby, social.follow_lobby, read_only=True, bulk=True),
    Handler(requests.Unqueue, social.unqueue),
    Handler(requests.Say, social.say),
    Handler(requests.ReadChat, social.read_chat, read_only=True, bulk=True),
    Handler(requests.Mute, social.mute),
    Handler(requests.Record, social.record, read_only=True, bulk=True),
]
