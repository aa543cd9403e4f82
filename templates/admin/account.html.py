BBBBBBB BBBBBBBBBBBBBBBBBBB
BBBB BBBB BBBBBB
BBBBB BBBBBBBBBBBBB BBBBB
BBBBB BBBBBBB
  XXXX XXXXXXXXXXXXXXXX XXXXXXXXXXXFFFFFFFFFFFFFFFFFFFFFXXXXXBBBBBBB BBBBBBBBBBBBBBBBBBBBBBXXXXXX
  XXX XXXXXXXXXXXX XXXXXXX
    XXXX gettext(u'Email address') XXXXX
    XXXX
      
    XXXXX
    XXXX gettext(u'Signed up') XXXXX
    XXXX
      BBBBBBB BBBBBBBBBBBBBBBBBBBBBB BBBB BBBBBBBBBBBBBBBBBBBBBBBBBB
    XXXXX
    XXXX gettext(u'In the server’s log') XXXXX
    XXXX
      XXXXXXXXXXXXXXXXXX
    XXXXX
  XXXXX
  BB BBBBB
    XXXX gettext(u'Campaigns') XXXXX
    XXX XXXXXXXXXXX XXXXXXX
      BBB BBBB BB BBBBB
        XXXXXX XXXXXXBBB BBBBBBBBBBBBBBBB BBBBBBBBBBBBBBBBBBXXXXXXXXXXX XXXXXXXXXXXXXXXXXXXXXXXX
      BBBBBB
    XXXXX
  BBBBB
  BB BBBBBBB BB BBBB
    XX XXXXXXXXXXXXX gettext(u'That is your own account.') XXXX
  BBBB
    XXXXX XXXXXXXXXXX XXXXXXXXXXXXXX
      BBBBBBBBB
      BB BBBBBBBBBBBBBBBBB
        XXX gettext(u'A deactivated account is signed out and cannot sign in, and the invitation links that it made stop working. Its posts and seats stay. You can reactivate it.') XXXX
        XXXXXXX XXXXXXXXXXXXX XXXXXXXXX XXXXXXXXXXXXXXXXXXX gettext(u'Deactivate the account') XXXXXXXXX
      BBBB
        XXX gettext(u'This account cannot sign in. Reactivating it gives it back its seats.') XXXX
        XXXXXXX XXXXXXXXXXXXX XXXXXXXXX XXXXXXXXXXXXXXXXXXX gettext(u'Reactivate the account') XXXXXXXXX
      BBBBB
    XXXXXXX
    XXXXX XXXXXXXXXXX XXXXXXXXXXXXXX
      BBBBBBBBB
      XXX gettext(u'Deleting cannot be undone. Their posts and rolls stay, without their name. A campaign that has no other GM is left without one.') XXXX
      XXXX XXXXXXXXXXXXXX
        XXXXXX XXXXXXXXXXXXXX gettext(u'To delete it, type its email address') XXXXXXXX
        XXXXXX XXXXXXXXXXXX
               XXXXXXXXXXXXXX
               XXXXXXXXXXXXXXXXXX
               XXXXXXXX
               XXXXXXXX
               BB BBBBBBBBXXXXXXXXXXXXXXXXXXX XXXXXXXXXXXXXXXXXXXXXXXXXXX XXXXXXXXXBBBBBX
        BB BBBBBBBB
          XX XXXXXXXXXXXXX
             XXXXXXXXXXXXX
             XXXXXXXXXXXXX gettext(u'That is not this account’s address, so nothing was deleted.') XXXX
        BBBBB
      XXXXXX
      XXXXXXX XXXXXXXXXXXXX XXXXXXXXXXXXXXXXXXXX XXXXXXXXX XXXXXXXXXXXXXXX gettext(u'Delete the account') XXXXXXXXX
    XXXXXXX
  BBBBB
BBBBBBBB BBBBBBB
