BBBB BBBB
BB BBBBB BB BBBBBBBBBBBBB
   gettext(u'For everyone who knows of %(name)s.') SSS SSSSSSSS SSS SSSSS SS SSSSSSSSS
  BB BBBBBBBBBBBBBBBB
     gettext(u'If it gives the true name, it is held back until you reveal that.') 
  BBBBB
BBBB BBBBBBBBBBBBBBBB
   gettext(u'For the GMs alone.') 
BBBB
   gettext(u'For the GMs and whoever plays %(name)s.') SSS SSS SSS SSS SSSSSSS SSSSS SSSSSSSSS
BBBBB
