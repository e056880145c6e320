Package { #name : 'PharoRelay-UI-Tests' }
