from django.urls import URLPattern, path

from campaign.views import at_hand, autosave, draft_list, quotes, writing

in_campaign: list[URLPattern] = [
    path("posts/<uuid:post>/edit/", writing.edit, name="edit_post"),
    path("posts/<uuid:post>/quote/", quotes.quote, name="quote"),
    path("scenes/<uuid:scene>/draft/", autosave.save, name="save_draft"),
    path("writing/names/", at_hand.names, name="mention_names"),
    path("writing/sheet/", at_hand.sheet, name="speaker_sheet"),
]

in_site: list[URLPattern] = [
    path("drafts/", draft_list.listing, name="drafts"),
    path("drafts/text/", autosave.save_text, name="save_text_draft"),
    path("drafts/owner/", autosave.owner, name="draft_owner"),
]
