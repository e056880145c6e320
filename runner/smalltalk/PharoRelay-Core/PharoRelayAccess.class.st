"
I close the interop server to web pages. It has no password, and any page that is open on this machine can send it requests.

I am its Zinc authenticator, so I see each request before any route does. I refuse one that a browser marks as a page's, and one addressed to a name other than loopback's, since a site can point its own name at 127.0.0.1. To allow a name, evaluate `PharoRelayAccess allowHost: 'name'`.

The interop server is made anew at each launch. I make it first, so that it never listens without me.
"
Class {
	#name : 'PharoRelayAccess',
	#superclass : 'Object',
	#instVars : [
		'next'
	],
	#classInstVars : [
		'allowedHosts',
		'loopbackOnly'
	],
	#category : 'PharoRelay-Core',
	#package : 'PharoRelay-Core'
}

{ #category : 'hosts' }
PharoRelayAccess class >> allowHost: name [

	(self isLoopback: name asLowercase) ifFalse: [ self allowedHosts add: name asLowercase ]
]

{ #category : 'hosts' }
PharoRelayAccess class >> allowedHosts [

	^ allowedHosts ifNil: [ allowedHosts := Set new ]
]

{ #category : 'hosts' }
PharoRelayAccess class >> allowsHost: header [

	| name |
	name := (header beginsWith: '[')
		        ifTrue: [ (header copyUpTo: $]) , ']' ]
		        ifFalse: [ header copyUpTo: $: ].
	^ (self isLoopback: name asLowercase) or: [ self allowedHosts includes: name asLowercase ]
]

{ #category : 'private' }
PharoRelayAccess class >> guard: server [

	(server authenticator isKindOf: self) ifFalse: [ server authenticator: (self new next: server authenticator) ]
]

{ #category : 'hosts' }
PharoRelayAccess class >> isLoopback: name [

	^ name = '[::1]' or: [ name matchesRegex: '127\.\d+\.\d+\.\d+|(.+\.)?localhost\.?' ]
]

{ #category : 'protecting' }
PharoRelayAccess class >> loopbackOnly: aBoolean [
	"Whether later launches listen on 127.0.0.1 alone."

	loopbackOnly := aBoolean
]

{ #category : 'protecting' }
PharoRelayAccess class >> protect [
	"Network classes start before user classes, of which the interop server is one."

	SessionManager default registerNetworkClassNamed: self name.
	self serverDo: [ :server | self guard: server ]
]

{ #category : 'private' }
PharoRelayAccess class >> serverDo: aBlock [
	"Sending `current` would start a server where there is none."

	Smalltalk globals at: #SisServer ifPresent: [ :interop |
		(interop instVarNamed: 'current') ifNotNil: [ :current | aBlock value: current teapot server ] ]
]

{ #category : 'private' }
PharoRelayAccess class >> startServerOf: interop [
	"The runner sets PHARO_RELAY_PORT for the images that it starts."

	| options server |
	options := interop defaultSettingsCopied teapotConfig.
	loopbackOnly = true ifTrue: [ options at: #bindAddress put: #[ 127 0 0 1 ] ].
	OSEnvironment current at: 'PHARO_RELAY_PORT' ifPresent: [ :port |
		options at: #port put: port asInteger.
		options at: #bindAddress put: #[ 127 0 0 1 ] ].
	server := interop configure: options.
	self guard: server teapot server.
	interop current: server.
	server start
]

{ #category : 'system startup' }
PharoRelayAccess class >> startUp: isImageStarting [

	isImageStarting ifFalse: [ ^ self ].
	"The saved server would listen again, at its old address, as soon as start-up waits for anything."
	self serverDo: [ :saved | self stopSaved: saved ].
	Smalltalk globals at: #SisServer ifPresent: [ :interop |
		SessionManager default currentSession addDeferredStartupAction: [ self startServerOf: interop ] ]
]

{ #category : 'private' }
PharoRelayAccess class >> stopSaved: server [
	"A process that was saved while it served a request would fail on its dead socket, and that quits a headless image. Ending one waits, so until the server has stopped they are only suspended."

	| name workers |
	name := server workerProcessName.
	workers := Process allInstances select: [ :each |
		           each name = name and: [ each ~~ Processor activeProcess and: [ each isTerminated not ] ] ].
	workers do: [ :each | each suspend ].
	server stop.
	workers do: [ :each | each terminate ]
]

{ #category : 'protecting' }
PharoRelayAccess class >> unload [

	SessionManager default unregisterClassNamed: self name.
	self serverDo: [ :server |
		(server authenticator isKindOf: self) ifTrue: [ server authenticator: server authenticator next ] ]
]

{ #category : 'authenticating' }
PharoRelayAccess >> authenticateRequest: request do: block [

	(self refusalOf: request headers) ifNotNil: [ :reason |
		^ (ZnResponse statusCode: 403)
			  headers: ZnHeaders defaultResponseHeaders;
			  entity: (ZnEntity text: reason);
			  yourself ].
	^ next ifNil: [ block value ] ifNotNil: [ next authenticateRequest: request do: block ]
]

{ #category : 'accessing' }
PharoRelayAccess >> next [

	^ next
]

{ #category : 'accessing' }
PharoRelayAccess >> next: authenticator [

	next := authenticator
]

{ #category : 'private' }
PharoRelayAccess >> refusalOf: headers [
	"A page's GET has no Origin, and some GET routes load code. Sec-Fetch-Site is `none` only for an address that the user opened. A repeated header is an Array."

	| host |
	((headers includesKey: 'Origin') or: [ (headers at: 'Sec-Fetch-Site' ifAbsent: [ 'none' ]) ~= 'none' ])
		ifTrue: [ ^ 'This image takes no requests from web pages.' ].
	host := headers at: 'Host' ifAbsent: [ ^ nil ].
	(host isString and: [ self class allowsHost: host ]) ifTrue: [ ^ nil ].
	^ 'This image does not answer to that host name. Give the name to PharoRelayAccess allowHost: in Pharo.'
]
