from django import template

from campaign.pace.mailing import mail_is_only_saved

register = template.Library()
register.simple_tag(mail_is_only_saved)
