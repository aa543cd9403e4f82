BBBBBBB BBBBBBBBBBBBBBBBBBBBBBBB
BBBB BBBB
BBBBB BBBB
   gettext(u'Armoury') 
BBBBBBBB BBBB
BBBBB BBBBBBB
   gettext(u'Armoury') 
BBBBBBBB BBBBBBB
BBBBB BBBBBB
  XX XXXXXXXXXXXXX gettext(u'These weapons can be added to any sheet with one tap. A sheet gets its own copy, so changes here do not reach weapons already handed out.') XXXX
  BBBBBBB BBBBBBBBBBBBBBBBBBBB
  XXX
    XXXXXXX XXXXXXXXXXXXX XXXXXXXXXXXXXXX XXXXXXXXX XXXXXXXXXXXXX gettext(u'Save') XXXXXXXXX
  XXXX
BBBBBBBB BBBBBB
