BBBB BBBB
BB BBBBBBBBBBB
  XX XXXXXXXXXXXXXXX gettext(u'This site sends no mail. Password resets and notifications are only saved on the server, in <code>%(mail_folder)s</code>. To send them, set <code>EMAIL_URL</code> and restart.') SSSS SSSS SSSSS SS SSSSS SSSSSSSS SSSSSS SSS SSSSSSSSSSSSS SSS SSSS SSSSS SS SSS SSSSSSS SS SSSSSSSSSSSSSSSSSSSSSSSSSSSSS SS SSSS SSSSS SSS SSSSSSSSSSSSSSSSSSSSSS SSS SSSSSSSSXXXX
BBBBB
