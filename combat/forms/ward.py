from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .. import labels
from ..models import Character, Wound
from ..rules import house, limits
from ..services import aftermath
from .fields import LineField, MomentField, ProseField, SheetField, reason_field
from .interventions import set_choices
from .review import PrognosisForm, WoundForm


class HospitalForm(forms.Form):
    until = MomentField(label=_("In hospital until"))
    reason = reason_field(required=False)

    def clean_until(self) -> datetime:
        until: datetime = self.cleaned_data["until"]
        if until <= timezone.now():
            raise forms.ValidationError(_("That moment has passed. To end a stay now, use “Discharge”."))
        return until


class NewWoundForm(PrognosisForm, WoundForm):
    field_order = ["zone", "health", "description", "severity", "recovery_days", "hospital_days"]

    def __init__(self, data: Any) -> None:
        super().__init__(data, house.DuelRules().recovery_table[0])
        set_choices(self.fields["zone"], labels.ZONES.items())
        self.fields["zone"].required = self.fields["health"].required = True
        self.initial["zone"] = "torso"

    def clean(self) -> None:
        PrognosisForm.clean(self)
        WoundForm.clean(self)

    def wound(self, character: Character) -> Wound:
        return aftermath.wound(timezone.now(), character=character, **self.cleaned_data)


class EditWoundForm(forms.ModelForm[Wound]):
    description = LineField(label=_("Description"), max_length=limits.REASON, required=False)
    recovers_at = MomentField(label=_("Recovers on"))
    hospital_until = MomentField(label=_("In hospital until"), required=False)
    reason = reason_field(_("Reason for the change"), required=False)

    class Meta:
        model = Wound
        fields = [
            "recovers_at",
            "hospital_until",
            "zone",
            "health",
            "description",
            "permanent",
            "permanent_points",
        ]

    def clean(self) -> None:
        # The fields show whole minutes, so an untouched one must not lose its seconds.
        for key in ("recovers_at", "hospital_until"):
            stored = getattr(self.instance, key)
            if stored and self.cleaned_data.get(key) == stored.replace(second=0, microsecond=0):
                self.cleaned_data[key] = stored


class StatusForm(forms.ModelForm[Character]):
    note = ProseField(label=_("Status note"), rows=4)
    out_of_play = forms.ChoiceField(
        label=_("Status"),
        choices=[
            ("", _("In play")),
            ("retired", labels.STATUSES["retired"]),
            ("dead", labels.STATUSES["dead"]),
        ],
        required=False,
    )

    class Meta:
        model = Character
        fields = ["note", "out_of_play"]


class PatientForm(forms.Form):
    character = SheetField(Character, label=_("Admit or treat someone else"), required=True)
