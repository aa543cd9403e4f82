BBBBBBB BBBBBBBBBBB
BBBB BBBB
BBBBB BBBBB
   gettext(u'Queue') 
BBBBBBBB BBBBB
BBBBB BBBBBBB
  XXXX gettext(u'The queue is empty') XXXXX
  XXX gettext(u'When a player declares an intention in a campaign that you run, it waits here, oldest first. Meanwhile you can narrate, or roll from any scene.') XXXX
  XXXXX XXXXXXXXXXXXXX XXXXXXBBB BBBBBBXX gettext(u'Your campaigns') XXXXXXXX
BBBBBBBB BBBBBBB
