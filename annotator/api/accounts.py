"""The caller and their API tokens."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions import accounts
from annotator.api.parsing import valid
from annotator.models import ApiToken, User


class UserSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "name", "is_site_admin"]


class TokenSerializer(serializers.ModelSerializer):
    secret = serializers.CharField(read_only=True, required=False, help_text="Given once, on creation.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "secret"]


class Me(APIView):
    @extend_schema(responses=UserSerializer)
    def get(self, request: Request) -> Response:
        """Who is calling."""
        return Response(UserSerializer(access.signed_in(request)).data)


class Tokens(APIView):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The caller's tokens."""
        return Response(TokenSerializer(access.signed_in(request).tokens.order_by("pk"), many=True).data)

    @extend_schema(request=TokenSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token with the caller's roles."""
        token, secret = accounts.create_token(
            access.signed_in(request), **valid(TokenSerializer, request.data)
        )
        return Response({**TokenSerializer(token).data, "secret": secret}, status=201)


class TokenDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke one of the caller's tokens."""
        accounts.revoke_token(access.own_token(request, pk))
        return Response(status=204)
