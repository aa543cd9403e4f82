from allauth.account.models import EmailAddress
from django import template

from campaign.pace.mailing import mail_is_only_saved
from campaign.pace.models import Mail, Preference
from campaign.table.models import User

register = template.Library()
register.simple_tag(mail_is_only_saved)


@register.simple_tag
def mail_is_failing() -> bool:
    return Mail.objects.failing().exists()


@register.simple_tag
def bounced_mail(user: User) -> Mail | None:
    return Mail.objects.bounced().filter(user=user, to=user.email).first()


@register.simple_tag
def address_to_confirm(user: User) -> str:
    """The address that an unconfirmed user should confirm. Empty if they would get no mail."""
    if mail_is_only_saved():
        return ""
    if Preference.objects.filter(user=user, mail=Preference.Mail.OFF).exists():
        return ""
    return str(EmailAddress.objects.get_new(user) or user.email)
