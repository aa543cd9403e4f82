from django.urls import path

from rules import views

urlpatterns = [
    path("<slug:system>/", views.page, name="rules"),
    path("<slug:system>/<slug:page>/", views.page, name="rules_page"),
]
