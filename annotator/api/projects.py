"""Projects, members and invitations."""

from django.conf import settings
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import accounts, projects
from annotator.api.accounts import UserSerializer
from annotator.api.parsing import valid
from annotator.models import Invitation, Membership, Project, Role


class ProjectSerializer(serializers.ModelSerializer):
    name = serializers.CharField(max_length=200)

    class Meta:
        model = Project
        fields = ["id", "name", "unit", "created_at"]


def roles_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ChoiceField(Role.choices),
        allow_empty=False,
        max_length=len(Role),
        error_messages={"empty": "Choose at least one."},
    )


class MembershipSerializer(serializers.ModelSerializer):
    user = UserSerializer(read_only=True)
    roles = roles_field()

    class Meta:
        model = Membership
        fields = ["id", "user", "roles"]


class InvitationSerializer(serializers.ModelSerializer):
    roles = roles_field()
    link = serializers.URLField(read_only=True, required=False, help_text="Given once, on creation.")

    class Meta:
        model = Invitation
        fields = ["id", "invitee", "roles", "expires_at", "link"]
        read_only_fields = ["expires_at"]


class Projects(APIView):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The caller's projects."""
        own = Project.objects.filter(memberships__user=access.signed_in(request)).order_by("name")
        return Response(ProjectSerializer(own, many=True).data)

    @extend_schema(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, in which the caller gets every role. Site admins only."""
        project = projects.create_project(
            access.site_admin(request), **valid(ProjectSerializer, request.data)
        )
        return Response(ProjectSerializer(project).data, status=201)


class ProjectDetail(APIView):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One project. Any member."""
        return Response(ProjectSerializer(access.as_member(request, Project, pk)).data)


class Members(APIView):
    @extend_schema(responses=MembershipSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The project's members. Admins."""
        members = access.as_admin(request, Project, pk).memberships.select_related("user").order_by("pk")
        return Response(MembershipSerializer(members, many=True).data)


class MemberDetail(APIView):
    @extend_schema(request=MembershipSerializer, responses=MembershipSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Set a member's roles. Admins."""
        membership = access.as_admin(request, Membership, pk)
        projects.set_roles(access.signed_in(request), membership, **valid(MembershipSerializer, request.data))
        return Response(MembershipSerializer(membership).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a member. Their work stays. Admins."""
        projects.remove_member(access.signed_in(request), access.as_admin(request, Membership, pk))
        return Response(status=204)


class Invitations(APIView):
    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Invitations that have not been used. Admins."""
        invitations = access.as_admin(request, Project, pk).invitations.order_by("pk")
        return Response(InvitationSerializer(invitations, many=True).data)

    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Make a one-time link into the project, good for seven days. Admins."""
        project = access.as_admin(request, Project, pk)
        given = valid(InvitationSerializer, request.data)
        invitation, secret = accounts.invite(access.signed_in(request), project, **given)
        path = reverse("join", args=[secret])
        link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
        return Response({**InvitationSerializer(invitation).data, "link": link}, status=201)


class InvitationDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw an invitation. Admins."""
        accounts.withdraw_invitation(access.signed_in(request), access.as_admin(request, Invitation, pk))
        return Response(status=204)
